import { unzipSync } from 'fflate';
import { apiClient } from '../support/api.ts';
import { GPTBOT, logLines } from '../support/logs.ts';
import { until } from '../support/process.ts';
import { CLOSED, OPEN } from '../support/site.ts';
import { addMember, addOutsider } from '../support/visitor.ts';

/** In the name of every site, tag, person and channel that the client must not learn of. */
export const HUSH = 'hushed';

/**
 * A workspace with a client who is limited to the tag `acme`. `own` are sets of ids of what they may see, and
 * `other` of what they may not. `removeOthers` takes away every other site.
 */
export async function startAgency(service, server) {
  const agent = await addOutsider(service.url, service, `${HUSH}-agent@example.com`);
  const { api } = apiClient(service.url, (await agent.api('POST', '/keys', { name: HUSH })).key);
  const first = (path) => until(async () => (await api('GET', path)).items[0]?.id);
  const workspace = await api('PATCH', '/workspace', { name: 'Agency' });
  const channel = await api('POST', '/channels', {
    type: 'webhook',
    url: `${server.origin}/${HUSH}`,
    name: HUSH,
  });
  const window = await api('POST', '/windows', { tag: HUSH, from: '2999-01-01T02:00Z', minutes: 5 });
  await api('POST', '/windows', { tag: 'acme', from: '2999-02-01T02:00Z', minutes: 5 });

  /** With an incident, findings, logs, an approved file, and a trail of who did what. */
  async function addSite(name, tags, movesTo) {
    const host = `${name}.localhost`;
    server.serve(OPEN, `${host} /robots.txt`);
    const { id } = await api('POST', '/sites', {
      ...{ url: server.originAs(host), tags, intervalSeconds: 86_400 },
      movedTo: movesTo ? server.originAs(`${movesTo}.localhost`) : null,
    });
    const path = `/sites/${id}`;
    await api('POST', `${path}/check`);
    await api('PUT', `${path}/approved`, { version: 1 });
    await api('PUT', `${path}/urls`, { file: '/about' });
    const body = logLines(GPTBOT, Date.now(), 3);
    await agent.send(`/api/v1${path}/logs`, { method: 'POST', body });
    server.serve(`${CLOSED}Nonsense: here\n`, `${host} /robots.txt`);
    await api('POST', `${path}/check`);
    await until(async () => !(await api('GET', `${path}/watched`)).pending);
    await api('POST', `${path}/check`);
    const incidents = await first(`/incidents?site=${id}`);
    await api('POST', `/incidents/${incidents}/acknowledge`);
    await api('PATCH', '/sites', { ids: [id], addTags: [`${HUSH}-too`] });
    return { sites: id, incidents, findings: await first(`/findings?site=${id}`) };
  }

  server.serve(CLOSED);
  const own = [
    await addSite('shop', ['Acme', HUSH], 'new-shop'),
    await addSite('blog', ['ACME'], `${HUSH}-blog`),
  ];
  const others = [await addSite(`${HUSH}-shop`, [HUSH], 'shop'), await addSite('www.shop', [])];
  const newBlog = await first(`/sites?search=${HUSH}-blog`);
  await api('PATCH', `/sites/${newBlog}`, { tags: [] });
  const otherSites = [...others.map(({ sites }) => sites), newBlog];

  const rest = {
    channels: channel.id,
    deliveries: await first(`/deliveries?incident=${own[0].incidents}`),
    invitations: (await api('POST', '/invitations', { email: `${HUSH}@example.com`, role: 'owner' })).id,
    keys: await first('/keys'),
    members: agent.id,
    reports: (await api('POST', '/reports', { tag: 'acme' })).id,
    sessions: await first('/sessions'),
    windows: window.id,
  };
  const open = { versions: 1, workspaces: workspace.id };
  return {
    agent,
    client: await addMember(service.url, agent, 'client@example.com', 'viewer', ['acme']),
    own: own.map((ids) => ({ ...ids, ...rest, ...open })),
    other: { ...others[0], ...rest, ...open },
    secrets: [HUSH, newBlog, ...[rest, ...others].flatMap(Object.values)],
    removeOthers: () => api('POST', '/sites/remove', { ids: otherSites }),
  };
}

/** All that a response says, with a ZIP unpacked. */
export async function saidBy(response) {
  const bytes = Buffer.from(await response.arrayBuffer());
  const isZip = response.headers.get('content-type')?.includes('/zip');
  const files = isZip ? Object.entries(unzipSync(bytes)) : [['', bytes]];
  const headers = ['content-disposition', 'location'].map((name) => response.headers.get(name));
  return [response.status, ...headers, ...files.map(([name, each]) => name + Buffer.from(each))].join('\n');
}

/** Without what changes as time passes. */
export const timeless = (text) =>
  text
    .replace(/\d{4}-\d\d-\d\d[T ][\d:.]+Z?/g, 'TIME')
    .replace(/(seconds|share)":[\d.e-]+/gi, '$1')
    .replace(/less than a minute|\d+ minutes?|,\d(\.\d+)?(?=,\d+,TIME)/g, 'DURATION');
