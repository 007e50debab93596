// Notes that belong to this tab. They are written at once, and outlive a reload or a crash of the page.

type Note = "busy" | "unsaved";

/** A browser may block the storage or have no room, and the page must work without. */
export function remember(note: Note, value: unknown) {
  try {
    sessionStorage.removeItem(`paperstage-${note}`);
    if (value !== null) sessionStorage.setItem(`paperstage-${note}`, JSON.stringify(value));
  } catch {}
}

export function recall(note: Note): unknown {
  try {
    return JSON.parse(sessionStorage.getItem(`paperstage-${note}`) ?? "null");
  } catch {
    return null;
  }
}
