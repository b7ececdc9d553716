// Every type of channel. Nothing that this imports opens a connection, so db and operations may import it too.
import type { ChannelType } from './channel-type.ts';
import { discord } from './discord/discord.ts';
import { email } from './email/email.ts';
import { ntfy } from './ntfy/ntfy.ts';
import { pagerduty } from './pagerduty/pagerduty.ts';
import { slack } from './slack/slack.ts';
import { teams } from './teams/teams.ts';
import { telegram } from './telegram/telegram.ts';
import { webhook } from './webhook/webhook.ts';

const TABLE = {
  email,
  slack,
  discord,
  teams,
  telegram,
  ntfy,
  pagerduty,
  webhook,
};

type Table = typeof TABLE;
export type TypeName = keyof Table;
export type FieldName = { [Name in TypeName]: keyof Table[Name]['fields'] }[TypeName];

/** It holds secrets. Show only its type's `target`, and the fields that are not secret. */
export type Destination = {
  [Name in TypeName]: { type: Name } & Parameters<Table[Name]['send']>[0];
}[TypeName];

export const TYPE_NAMES = Object.keys(TABLE) as [TypeName, ...TypeName[]];

export const typeOf = ({ type }: { type: TypeName }): ChannelType<Destination> =>
  TABLE[type] as ChannelType<Destination>;

export const readerOf = (to: Destination): string => `${to.type} ${typeOf(to).reader(to)}`;

export const isPager = ({ type }: { type: TypeName }): boolean => TABLE[type].isPager === true;
