/** Runs work with the same key one at a time, in the order of arrival. It orders nothing outside this process. */
export function inTurn(): <T>(key: string, work: () => Promise<T>) => Promise<T> {
  const lasts = new Map<string, Promise<unknown>>();
  return (key, work) => {
    const result = lasts.get(key)?.then(work) ?? work();
    const forget = (): unknown => lasts.get(key) === last && lasts.delete(key);
    const last: Promise<unknown> = result.then(forget, forget);
    lasts.set(key, last);
    return result;
  };
}
