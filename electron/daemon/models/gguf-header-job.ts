export function run(path: string): string {
  return path;
}
