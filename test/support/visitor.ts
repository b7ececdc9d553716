/** A browser without scripts: it keeps its cookies, and posts forms from the dashboard's own origin. */
export function visitor(url, standingHeaders = {}) {
  const cookies = new Map();

  async function send(path, { headers, ...init } = {}) {
    const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
    const response = await fetch(new URL(path, url), {
      redirect: 'manual',
      headers: { origin: url, ...(cookie && { cookie }), ...standingHeaders, ...headers },
      ...init,
    });
    for (const line of response.headers.getSetCookie()) cookies.set(...line.split(';')[0].split('='));
    return response;
  }

  const request = (method, path, body) => send(`/api/v1${path}`, { method, body: JSON.stringify(body) });
  const post = (path, fields = {}) =>
    send(path, { method: 'POST', headers: { accept: 'text/html' }, body: new URLSearchParams(fields) });

  return {
    send,
    request,
    post,
    signIn: (credentials) => post('/sign-in', credentials),
    async api(method, path, body) {
      const response = await request(method, path, body);
      if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
      return response.status === 204 ? null : response.json();
    },
  };
}

export async function signedIn(url, credentials) {
  const person = visitor(url);
  const { status } = await person.signIn(credentials);
  if (status !== 303) throw new Error(`Signing in gave ${status}`);
  return person;
}

/** Invites a new user, on a service with no SMTP server, and signs them in. */
export async function addMember(url, inviter, email, role, tags) {
  const { link } = await inviter.api('POST', '/invitations', { email, role, tags });
  const credentials = { email, password: `the password of ${email}` };
  const person = visitor(url);
  await person.post(link, credentials);
  return { ...person, credentials, id: (await person.api('GET', '/me')).user.id };
}

/** A user who owns a new workspace, and belongs to no other. */
export async function addOutsider(url, inviter, email) {
  const person = await addMember(url, inviter, email, 'owner');
  await person.api('POST', '/workspaces', { name: `Workspace of ${email}` });
  await person.api('POST', '/workspace/leave');
  return person;
}
