// No test may spend a key, or reach an endpoint, that it finds on the machine.
for (const name of Object.keys(process.env)) {
  if (/^(?:ANTHROPIC_|OPENAI_|THROUGHLINE_|GITHUB_|GH_|REDIS_URL$|INPUT_)/.test(name)) delete process.env[name];
}

// Mutants take up to ten seconds a check, and how many run depends on the machine. Their own tests turn them on.
process.env.THROUGHLINE_CHECKS_MUTANTS = "0";
