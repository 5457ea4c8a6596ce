// Loaded into a server with `--import`. Asked over IPC, it tells its peak memory and its processor time.
process.on("message", () => process.send(process.resourceUsage()));
