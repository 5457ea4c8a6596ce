import { startLocalGitHub } from "../../dist/hosts/demo/local-github.js";
import { sampleFiles } from "../../dist/hosts/demo/sample.js";

export { ISSUE as VAGUE_ISSUE } from "../../dist/hosts/demo/journey.js";

/** Hands `use` the App on the sample shop, which has a README and a config. */
export async function withShop(provider, use) {
  const github = await startLocalGitHub(provider);
  const { sandbox, app, settle } = github;
  try {
    const repo = await sandbox.createRepository("example", "shop");
    const maintainer = sandbox.person(repo, "maintainer", "admin");
    await maintainer.push("main", {
      ...(await sampleFiles("shop")),
      ".github/throughline.yml": "interview:\n  maxRounds: 5\n",
    });

    /** What the App takes from the rate limits because of `act`. */
    const costOf = async (act) => {
      await settle();
      sandbox.tokens.used.clear();
      sandbox.wire.exchanges.length = 0;
      await act();
      await settle();
      const { exchanges } = sandbox.wire;
      const requests = exchanges.reduce((sum, { cost }) => sum + cost, 0);
      const writes = exchanges.filter(({ isWrite, cost }) => isWrite && cost > 0).length;
      return { reads: requests - writes, writes, requests };
    };
    const repository = { id: repo.id, owner: "example", name: "shop" };
    return await use({
      sandbox,
      repo,
      maintainer,
      reporter: sandbox.person(repo, "reporter"),
      costOf,
      pass: (item) => app.queue.add({ installation: repo.owner.id, repository, subject: { item } }),
      sweep: () => app.queue.add({ installation: 0, subject: { lookBackMs: 3_600_000 } }),
    });
  } finally {
    await github.close();
  }
}
