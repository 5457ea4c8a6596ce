// Loaded into a server with `--import`. Asked over IPC, it tells its processor time.
process.on("message", () => process.send(process.resourceUsage()));
