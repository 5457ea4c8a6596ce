import type { ProbotOctokit } from "probot";

const MARGIN_MS = 300_000;

/** Probot's own `auth({ type: "installation" })` ignores `baseUrl` and would send the App's JWT to api.github.com. */
export function installationTokens(app: ProbotOctokit): (installation: number) => Promise<string> {
  const tokens = new Map<number, { token: string; expires_at: string }>();
  return async (installation) => {
    const known = tokens.get(installation);
    if (known && Date.parse(known.expires_at) - Date.now() > MARGIN_MS) return known.token;
    const { data } = await app.rest.apps.createInstallationAccessToken({ installation_id: installation });
    tokens.set(installation, { token: data.token, expires_at: data.expires_at });
    return data.token;
  };
}
