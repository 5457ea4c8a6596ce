import type { Hub, Repository, User } from "../state.ts";

const CREATED = "2026-01-01T00:00:00Z";

const USER_LINKS = "avatar events followers following gists organizations received_events repos starred subscriptions";
const REPOSITORY_LINKS = `archive assignees blobs branches collaborators comments commits compare contents contributors
  deployments downloads events forks git_commits git_refs git_tags git hooks issue_comment issue_events issues keys labels
  languages merges milestones notifications pulls releases ssh stargazers statuses subscribers subscription svn tags teams trees`;

/** GitHub's objects carry many `…_url` fields that no client of ours follows. */
export function links(base: string, names: string): { [field: string]: string } {
  return Object.fromEntries(names.split(/\s+/).map((name) => [`${name}_url`, `${base}/${name}`]));
}

export function identity(id: number): { id: number; node_id: string } {
  return { id, node_id: `N_${id}` };
}

export function apiUrl({ hub, owner, name }: Repository): string {
  return `${hub.url}/repos/${owner.login}/${name}`;
}

export function webUrl({ hub, owner, name }: Repository): string {
  return `${hub.url}/${owner.login}/${name}`;
}

export function userJson(hub: Hub, { id, login, type }: User) {
  const name = encodeURIComponent(login);
  const url = `${hub.url}/users/${name}`;
  return {
    ...identity(id),
    ...links(url, USER_LINKS),
    login,
    type,
    url,
    html_url: `${hub.url}/${name}`,
    gravatar_id: "",
    site_admin: false,
  };
}

export function profileJson(hub: Hub, user: User) {
  const blanks = { name: null, company: null, blog: null, location: null, email: null, hireable: null, bio: null };
  const counts = { public_repos: 0, public_gists: 0, followers: 0, following: 0 };
  return { ...userJson(hub, user), ...blanks, ...counts, created_at: CREATED, updated_at: CREATED };
}

export function appJson(hub: Hub) {
  const { id, slug, bot, permissions } = hub.app;
  const url = `${hub.url}/apps/${slug}`;
  const times = { created_at: CREATED, updated_at: CREATED };
  return {
    ...identity(id),
    ...times,
    slug,
    name: slug,
    owner: userJson(hub, bot),
    description: null,
    external_url: url,
    html_url: url,
    permissions,
    events: [],
  };
}

export function repositoryJson(repo: Repository) {
  const open = repo.issues.filter(({ closedAt }) => closedAt === null).length;
  return {
    ...identity(repo.id),
    ...links(apiUrl(repo), REPOSITORY_LINKS),
    name: repo.name,
    full_name: `${repo.owner.login}/${repo.name}`,
    owner: userJson(repo.hub, repo.owner),
    url: apiUrl(repo),
    html_url: webUrl(repo),
    clone_url: `${webUrl(repo)}.git`,
    default_branch: repo.defaultBranch,
    visibility: "public",
    topics: [],
    ...{ private: false, fork: repo.isFork, archived: false, disabled: false },
    ...{
      has_issues: true,
      has_projects: false,
      has_wiki: false,
      has_pages: false,
      has_downloads: false,
      has_discussions: false,
    },
    ...{ description: null, homepage: null, language: null, license: null, mirror_url: null },
    ...{ size: 0, forks: 0, forks_count: 0, watchers: 0, watchers_count: 0, stargazers_count: 0 },
    ...{ open_issues: open, open_issues_count: open, created_at: CREATED, updated_at: CREATED, pushed_at: CREATED },
  };
}

export function installationJson(hub: Hub, owner: User) {
  const { id: app_id, slug: app_slug, permissions } = hub.app;
  return {
    ...links(`${hub.url}/app/installations/${owner.id}`, "access_tokens html repositories"),
    ...{
      id: owner.id,
      app_id,
      app_slug,
      permissions,
      events: [],
      account: {
        ...userJson(hub, owner),
        name: owner.login,
        slug: owner.login,
        created_at: CREATED,
        updated_at: CREATED,
      },
    },
    ...{ target_id: owner.id, target_type: owner.type, repository_selection: "all", single_file_name: null },
    ...{ created_at: CREATED, updated_at: CREATED, suspended_at: null, suspended_by: null },
  };
}
