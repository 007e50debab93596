// IndexedDB as promises. It holds what is too large for `localStorage`.

/** Milliseconds. A browser may never answer, and a game must start without it. */
const DATABASE_PATIENCE = 10_000;

/**
 * @param {string} name
 * @param {Record<string, string | string[]>} stores The name of each, and the fields that are its key.
 * @returns {Promise<IDBDatabase>}
 */
function openDatabase(name, stores) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => {
      for (const [store, keyPath] of Object.entries(stores)) request.result.createObjectStore(store, { keyPath });
    };
    resultOf(request).then(resolve, reject);
    setTimeout(() => reject(new Error("the browser's database does not answer")), DATABASE_PATIENCE);
  });
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @param {IDBTransaction} transaction
 * @returns {Promise<void>}
 */
function committed(transaction) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
  });
}
