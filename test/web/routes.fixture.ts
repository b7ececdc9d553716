import { readdirSync } from 'node:fs';

const CHUNKS = new URL('../../apps/web/build/server/chunks/', import.meta.url);

/** Every route that SvelteKit built, with the names of its form actions. */
export async function builtRoutes() {
  const file = readdirSync(CHUNKS).find((name) => /^manifest.*\.js$/.test(name));
  const [{ _: manifest }] = Object.values(await import(new URL(file, CHUNKS).href));
  return Promise.all(
    manifest.routes.map(async ({ id, page }) => ({
      id,
      actions: Object.keys((page && (await manifest.nodes[page.leaf]()).server?.actions) ?? {}),
    })),
  );
}

export async function documentedOperations(url) {
  const { paths } = await (await fetch(`${url}/api/v1/openapi.json`)).json();
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      name: `${method.toUpperCase()} ${path}`,
      method: method.toUpperCase(),
      path,
      role: operation['x-least-role'],
      scoped: operation['x-open-to-limited-viewers'],
      body: operation.requestBody?.content['application/json']?.schema,
      query: operation.parameters.filter((parameter) => parameter.in === 'query'),
    })),
  );
}

/** Puts real ids in a path such as `/sites/{id}` or `/(app)/sites/[id]`. */
export function filled(path, ids) {
  const plain = path.replace(/\/\(\w+\)/, '') || '/';
  return plain.replace(/([\w-]+)\/[[{]\w+[\]}]/g, (_, noun) => {
    if (!(noun in ids)) throw new Error(`Give the walk an id for ${noun}, in ${path}.`);
    return `${noun}/${ids[noun]}`;
  });
}
