export const ROLE_WORDS = {
  viewer: 'Viewer: sees everything, and changes nothing',
  editor: 'Editor: also manages sites, incidents and channels',
  owner: 'Owner: also manages the team and the workspace',
};

const { viewer, ...others } = ROLE_WORDS;

/** What the Team page offers. A client is a viewer who is limited to tags. */
export const TEAM_ROLES = {
  viewer,
  client: 'Client: a viewer of only the sites with certain tags',
  ...others,
};
