const SECRETS = [
  // Installation tokens have no fixed length, and may hold a JWT.
  /gh[pousr]_[\w-]{16,}(?:\.[\w-]+)*/g,
  /github_pat_\w{20,}/g,
  /\bsk-[\w-]{20,}/g,
  /\bnpm_[A-Za-z\d]{30,}/g,
  /\bxox[abprs]-[\w-]{10,}/g,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /\beyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}/g,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g,
];

export function redact(text: string): string {
  return SECRETS.reduce((rest, secret) => rest.replace(secret, "[redacted]"), text);
}
