import { problemResponse } from '$lib/server/api/problem.ts';
import { problemOrFailure } from '$lib/server/failure.ts';
import { serveMcp } from '$lib/server/api/mcp.ts';
import type { RequestHandler } from './$types';

export const fallback: RequestHandler = (event) =>
  serveMcp(event).catch((thrown) => problemResponse(problemOrFailure(event, thrown)));
