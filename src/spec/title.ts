/** An issue's title without the tag that trackers put before it, such as "[Bug]:" or "ENH:". */
export function bareTitle(title: string): string {
  const tag = /^(?:\[[^\]]{1,20}\]:?|(?:bug|enh|fr|feat|feature(?: request)?|rfc|proposal)(?:\([^)]*\))?:)\s*/i;
  return title.replace(tag, "").replace(/\.+$/, "").trim() || title;
}
