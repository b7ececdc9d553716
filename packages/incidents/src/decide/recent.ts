// Tells a return to an earlier file from a file that is new.
import { digestOf } from '../audit/grouping.ts';
import type { Assessment } from '../kinds/kind.ts';
import type { Memory } from '../situation.ts';

const REMEMBERED = 20;

/** Comments and spacing are left out, since some files carry the time. */
function digestOfFile({ answer, comparison }: Assessment): string {
  const lines = comparison.current.directives.map(({ field, value }) => `${field} ${value}`);
  return digestOf([answer.outcome, ...lines].join('\n'));
}

/** The latest of the recent versions that said the same. */
export function versionAlike(assessment: Assessment): number | undefined {
  const digest = digestOfFile(assessment);
  return assessment.situation.memory.recent?.find((each) => each.digest === digest)?.version;
}

/** A version that takes in later changes no longer stands for what it first said. */
export function withRecent(assessment: Assessment, version: number): Memory['recent'] {
  const digest = digestOfFile(assessment);
  const { recent = [] } = assessment.situation.memory;
  const others = recent.filter((each) => each.digest !== digest && each.version !== version);
  return [{ version, digest }, ...others].slice(0, REMEMBERED);
}
