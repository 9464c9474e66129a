// Talking to the board. A refusal becomes an Error with the board's own words.

const OWN_HEADERS = {'X-Requested-With': 'page'};
const NO_ANSWER = 'The board does not answer. Is it on, and are you on its network?';

export function address(route, path = '') {
  return ['/api', route, ...(path ? path.split('/').map(encodeURIComponent) : [])].join('/');
}

export function sentence(text) {
  const isKey = /^\S+[./]\S+/.test(text);
  return (isKey ? text : text[0].toUpperCase() + text.slice(1)) + (/[.?]$/.test(text) ? '' : '.');
}

function refusal(status, body) {
  if (status === 401) document.dispatchEvent(new Event('logged-out'));
  return Object.assign(new Error(body?.error ? sentence(body.error) : NO_ANSWER), {status, code: body?.code});
}

export async function ask(method, url, body) {
  const text = typeof body === 'object' ? JSON.stringify(body) : body;
  const reply = await fetch(url, {method, headers: OWN_HEADERS, body: text}).catch(() => null);
  if (!reply?.ok) throw refusal(reply?.status, await reply?.json().catch(() => null));
  return reply.headers.get('Content-Type') === 'application/json' ? reply.json() : reply.blob();
}

// This uses XMLHttpRequest, as fetch() does not report the progress of an upload.
export function sendFile(method, url, file, onProgress, headers = {}) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    for (const header of Object.entries({...OWN_HEADERS, ...headers})) request.setRequestHeader(...header);
    request.responseType = 'json';
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onloadend = () =>
      [200, 201].includes(request.status) ? resolve() : reject(refusal(request.status, request.response));
    request.send(file);
  });
}

// An upload never replaces a file. It also never makes a folder, which would bring a deleted show back without its dates.
export function upload(path, file, onProgress) {
  return sendFile('PUT', `${address('files', path)}?folder=existing`, file, onProgress, {'If-None-Match': '*'});
}
