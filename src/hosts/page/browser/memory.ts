type Entries<T> = { readonly [id: string]: T | undefined };

/** What this tab keeps for this page, over reloads. Where storage is full or forbidden, it lasts as long as the page. */
export function memory<T>(name: string) {
  const key = `${location.pathname} ${name}`;
  let unsaved: Entries<T> | undefined;
  const entries = (): Entries<T> => {
    try {
      return unsaved ?? JSON.parse(sessionStorage.getItem(key) ?? "{}");
    } catch {
      return {};
    }
  };

  return {
    get: (id: string) => entries()[id],
    set(id: string, value: T | undefined): void {
      const next = { ...entries(), [id]: value };
      try {
        sessionStorage.setItem(key, JSON.stringify(next));
        unsaved = undefined;
      } catch {
        unsaved = next;
      }
    },
  };
}
