// The visitor's games, in the browser's IndexedDB.

import type { Changes, Contents, Files } from "./files";

/** All of a game but its files. */
export interface About {
  id: string;
  name: string;
  start: string;
  /** The name that its saves go by in `localStorage`. */
  saves: string;
  /** How often it has been written. At 0 it is not stored. */
  revision: number;
  /** When that last was, and which opening of it wrote it. */
  changed: number;
  writer: string;
}

type StoredFile = { game: string; path: string; contents: Contents };

let database: Promise<IDBDatabase> | null = null;

async function begin(mode: IDBTransactionMode) {
  try {
    database ??= openDatabase("paperstage-playground", { games: "id", files: ["game", "path"] });
    const transaction = (await database).transaction(["games", "files"], mode);
    return { transaction, games: transaction.objectStore("games"), files: transaction.objectStore("files") };
  } catch (error) {
    // A browser closes the database when its data is cleared. The next call opens it again.
    database = null;
    throw error;
  }
}

/** An array sorts after every string. */
const filesOf = (id: string) => IDBKeyRange.bound([id], [id, []]);

/** The newest first. A browser that blocks storage has none. */
export async function storedGames(): Promise<About[]> {
  const all: About[] = await begin("readonly").then(({ games }) => resultOf(games.getAll())).catch(() => []);
  return all.sort((a, b) => b.changed - a.changed);
}

export async function readGame(id: string): Promise<{ about: About; files: Files } | null> {
  const { games, files } = await begin("readonly");
  const [about, stored] = await Promise.all([resultOf<About | undefined>(games.get(id)), resultOf<StoredFile[]>(files.getAll(filesOf(id)))]);
  return about ? { about, files: new Map(stored.map(({ path, contents }) => [path, contents])) } : null;
}

/** Writes the next revision, whole or not at all. Says no if what is stored is not the revision before it. */
export async function writeGame(about: About, changes: Changes) {
  const { transaction, games, files } = await begin("readwrite");
  const there: About | undefined = await resultOf(games.get(about.id));
  if ((there?.revision ?? 0) !== about.revision - 1) return false;
  games.put(about);
  for (const [path, contents] of changes) {
    if (contents === null) files.delete([about.id, path]);
    else files.put({ game: about.id, path, contents });
  }
  await committed(transaction);
  return true;
}

export async function deleteGame({ id, saves }: About) {
  const { transaction, games, files } = await begin("readwrite");
  games.delete(id);
  files.delete(filesOf(id));
  await committed(transaction);
  if ((await storedGames()).some((other) => other.saves === saves)) return;
  for (const key of storedKeys().filter((key) => key.startsWith(`paperstage/${saves}/`))) localStorage.removeItem(key);
}
