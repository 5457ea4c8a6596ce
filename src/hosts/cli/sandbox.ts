import { chooseProvider } from "../../model/choose-provider.ts";
import { rootOf } from "../../runner/local-repo.ts";
import { startLocalGitHub } from "../demo/local-github.ts";
import { copyRepository, OVERRIDES } from "../page/copy.ts";
import { servePage } from "../page/server.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { untilStopped } from "./interrupt.ts";

export async function sandbox(
  folder: string,
  { provider = "rules", port }: { provider?: string; port: number },
): Promise<ExitCode> {
  const root = await rootOf(folder);
  await untilStopped(async (stopped) => {
    const github = await startLocalGitHub(await chooseProvider(process.env, { provider }), OVERRIDES);
    try {
      const page = await servePage(github, await copyRepository(github, root), port);
      console.log(`A copy of ${root} at its last commit, with the provider \`${provider}\`:\n\n  ${page.url}\n`);
      console.log(
        "Pushing a branch runs its tests on this machine. Ctrl-C stops the sandbox, and forgets all that is in it.",
      );
      await stopped;
      page.close();
    } finally {
      await github.close();
    }
  });
  return EXIT.fine;
}
