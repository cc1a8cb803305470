/** For each path, given as its segments: the file name, with as much before it as tells it from the others. */
export function distinctNames(paths: string[][]): string[] {
  const tail = (path: string[], length: number): string => path.slice(-length).join('/');
  const counts = new Map<string, number>();
  for (const path of paths) {
    for (let length = 1; length <= path.length; length++) {
      const key = tail(path, length).toLowerCase();
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }

  const taken = new Set<string>();
  return paths.map((path) => {
    let length = 1;
    while (length < path.length && counts.get(tail(path, length).toLowerCase()) !== 1) length++;
    // Two uploads can have one name and no path at all.
    const wanted = tail(path, counts.get(tail(path, length).toLowerCase()) === 1 ? length : 1);
    let name = wanted;
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = wanted.replace(/(\.\w+)?$/, `-${copy}$1`);
    taken.add(name.toLowerCase());
    return name;
  });
}
