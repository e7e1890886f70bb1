// The packs that the user has saved, in IndexedDB.

/** @typedef {{ id: string, name: string, bytes: ArrayBuffer }} SavedPack */

/** Other sites may share this origin, so the name holds this one's path. */
const DATABASE = `undertone ${new URL("..", import.meta.url).pathname}`;
const PACKS = "packs";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Resolves once the transaction is written: a full store fails only then.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} act
 * @returns {Promise<T>}
 */
async function transact(mode, act) {
  const opening = indexedDB.open(DATABASE, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(PACKS, { keyPath: "id" });
  const database = await settled(opening);
  try {
    const transaction = database.transaction(PACKS, mode);
    const request = act(transaction.objectStore(PACKS));
    return await new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  } finally {
    database.close();
  }
}

/**
 * Opening the database would create it, and nothing is stored until the user asks.
 * @returns {Promise<SavedPack[]>}
 */
export async function savedPacks() {
  const exists = (await indexedDB.databases()).some(({ name }) => name === DATABASE);
  return exists ? transact("readonly", (store) => store.getAll()) : [];
}

/** @param {SavedPack} pack */
export const savePack = (pack) => transact("readwrite", (store) => store.put(pack));

/** @param {string} id */
export const deletePack = (id) => transact("readwrite", (store) => store.delete(id));

export const eraseStore = async () => settled(indexedDB.deleteDatabase(DATABASE));
