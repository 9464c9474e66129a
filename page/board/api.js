// Sending requests to the board.

const OWN_HEADERS = {'X-Requested-With': 'page'};
const READ_WAITS_MS = 30000;
const CHANGE_WAITS_MS = 90000;
const UPLOAD_SILENCE_MS = 20000;

/** The board has refused a request. The status is 0 if it did not answer at all. */
export class Refusal extends Error {
  /** @param {number} status @param {{error?: string, code?: string} | null} [body] */
  constructor(status, body) {
    super(body?.error ?? '');
    this.status = status;
    this.code = body?.code;
    if (status === 401) document.dispatchEvent(new Event('logged-out'));
  }
}

/** @param {unknown} error @param {...(number | string)} causes Statuses or codes. */
export function isRefusal(error, ...causes) {
  return error instanceof Refusal && causes.some((cause) => cause === error.status || cause === error.code);
}

/** @param {string} route @param {string} [path] @param {Record<string, string | number>} [options] */
export function address(route, path = '', options = {}) {
  const query = Object.entries(options).map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join('&');
  return ['/api', route, ...(path ? path.split('/').map(encodeURIComponent) : [])].join('/') + (query && `?${query}`);
}

/**
 * @param {string} method @param {string} url
 * @param {{body?: unknown, revision?: string, waitMs?: number}} [more] The revision is that of what the body replaces.
 * @returns {Promise<any>} The JSON, or else a Blob.
 */
export async function ask(method, url, {body, revision, waitMs = method === 'GET' ? READ_WAITS_MS : CHANGE_WAITS_MS} = {}) {
  let reply, result;
  try {
    reply = await fetch(url, {
      method,
      headers: {...OWN_HEADERS, ...(revision && {'If-Match': `"${revision}"`})},
      body: typeof body === 'string' ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(waitMs),
    });
    result = await (reply.headers.get('Content-Type') === 'application/json' ? reply.json() : reply.blob());
  } catch {
    throw new Refusal(0);
  }
  if (!reply.ok) throw new Refusal(reply.status, result);
  return result;
}

/**
 * This uses XMLHttpRequest, as fetch() does not report the progress of an upload.
 * @param {string} method @param {string} url @param {Blob} body
 * @param {{onProgress: (bytes: number) => void, signal: AbortSignal, headers?: Record<string, string>, waitMs?: number}} more
 *   waitMs is for the reply to a PUT.
 * @returns {Promise<any>}
 */
export function sendFile(method, url, body, {onProgress, signal, headers, waitMs = CHANGE_WAITS_MS}) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    // A connection whose Wi-Fi has gone may stay silent for minutes before it fails.
    let watchdog = setTimeout(abort, UPLOAD_SILENCE_MS);
    request.open(method, url);
    for (const [name, value] of Object.entries({...OWN_HEADERS, ...headers})) request.setRequestHeader(name, value);
    request.responseType = 'json';
    request.upload.onprogress = ({loaded}) => {
      clearTimeout(watchdog);
      if (loaded < body.size) watchdog = setTimeout(abort, UPLOAD_SILENCE_MS);
      else if (method === 'PUT') watchdog = setTimeout(abort, waitMs);
      onProgress(loaded);
    };
    request.onloadend = () => {
      clearTimeout(watchdog);
      signal.removeEventListener('abort', abort);
      if ([200, 201].includes(request.status)) resolve(request.response);
      else reject(new Refusal(request.status, request.response));
    };
    signal.addEventListener('abort', abort);
    request.send(body);
    if (signal.aborted) abort();
  });
}

/** A second try finds nothing left to do, which is no failure. @param {unknown} error */
export function allowDone(error) {
  if (!isRefusal(error, 404)) throw error;
}
