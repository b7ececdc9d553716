// Built as a file of its own, for the worker's thread to load.
import { unpackSituation } from '@robotswatch/db/surveyed';
import { judge as judgeUnpacked } from '@robotswatch/incidents';
import type { Judgement, PackedCheck } from '@robotswatch/worker';

export { describeArchived } from '@robotswatch/incidents';

export const judge = (check: PackedCheck): Judgement =>
  judgeUnpacked({ ...check, situation: unpackSituation(check.situation) });
