/** `AC-42.1` as `ac_42_1`. */
export function inSnakeCase(tag: string): string {
  return tag.toLowerCase().replace(/[-.]/g, "_");
}

/** `AC-42.1` as `AC42_1`. */
export function inCamelCase(tag: string): string {
  return tag.replace("-", "").replace(".", "_");
}
