export const isNamed = (error: unknown, name: string): boolean => error instanceof Error && error.name === name;

/** Undefined in place of the SDK's error of that name. */
export function unlessNamed<T>(name: string, request: Promise<T>): Promise<T | undefined> {
  return request.catch((error: unknown) => {
    if (isNamed(error, name)) return undefined;
    throw error;
  });
}
