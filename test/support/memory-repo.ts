export function memoryRepo(files) {
  return { paths: async () => Object.keys(files), read: async (path) => files[path] };
}
