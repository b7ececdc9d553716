import { splitTags } from '@robotswatch/operations';
import { headersIn } from './site-form.ts';

/** The settings that a channel's form spells differently from the API. What the form lacks is left as it is. */
export function channelIn(form: FormData): Record<string, unknown> {
  const gets = form.get('leastSeverity');
  return {
    ...(form.has('tags') && { tags: splitTags(String(form.get('tags'))) }),
    // Escalation is one of the choices of what it gets.
    ...(gets === 'escalation' ? { leastSeverity: 'critical' } : gets && { escalateAfterMinutes: null }),
    ...Object.fromEntries(form.getAll('removeSecret').map((name) => [name, null])),
    ...headersIn(form),
  };
}
