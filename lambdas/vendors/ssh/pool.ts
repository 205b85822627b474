/** Keeps one connection under each name, and opens another when that has failed or been lost. */
export class Pool<Link extends { isOpen: boolean; close(): void }> {
  readonly #links = new Map<string, Promise<Link>>();

  get isEmpty(): boolean {
    return this.#links.size === 0;
  }

  async get(name: string, open: () => Promise<Link>): Promise<Link> {
    const pending = this.#links.get(name);
    if (pending) {
      // Those who wait for the same attempt share its failure, rather than each sitting out a timeout in turn.
      const known = await pending;
      if (known.isOpen) return known;
      if (this.#links.get(name) !== pending) return await this.get(name, open);
    }
    const opening = open();
    this.#links.set(name, opening);
    opening.catch(() => this.#links.get(name) === opening && this.#links.delete(name));
    return await opening;
  }

  close(name: string): void {
    void this.#links.get(name)?.then(
      (link) => link.close(),
      () => undefined,
    );
    this.#links.delete(name);
  }

  closeAll(): void {
    for (const name of this.#links.keys()) this.close(name);
  }
}
