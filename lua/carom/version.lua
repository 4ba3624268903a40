-- The release's number. It has its own module because replays record it.
return "0.2.0"
