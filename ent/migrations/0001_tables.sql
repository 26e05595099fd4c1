-- +goose Up

CREATE TABLE assets (
  id varchar NOT NULL,
  media_type varchar NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (id)
);

CREATE TABLE audit_entries (
  id uuid NOT NULL,
  time timestamptz NOT NULL,
  actor varchar NOT NULL,
  action varchar NOT NULL,
  pack_id varchar NOT NULL DEFAULT '',
  subject varchar NOT NULL,
  detail varchar NOT NULL DEFAULT '',
  draft varchar NOT NULL DEFAULT '',
  collection varchar NOT NULL DEFAULT '',
  key varchar NOT NULL DEFAULT '',
  release_number integer NOT NULL DEFAULT 0,
  character_id uuid NULL,
  PRIMARY KEY (id)
);
CREATE INDEX auditentry_time_id ON audit_entries (time, id);
CREATE INDEX auditentry_action_time ON audit_entries (action, time);
CREATE INDEX auditentry_character_id ON audit_entries (character_id) WHERE character_id IS NOT NULL;

CREATE TABLE accounts (
  id uuid NOT NULL,
  create_time timestamptz NOT NULL,
  storage_version bigint NOT NULL DEFAULT 0,
  ban_end_time timestamptz NULL,
  ban_message varchar NOT NULL DEFAULT '',
  PRIMARY KEY (id)
);

CREATE TABLE documents (
  id varchar NOT NULL,
  json bytea NOT NULL,
  PRIMARY KEY (id)
);

CREATE TABLE invitations (
  id varchar NOT NULL,
  role integer NOT NULL,
  email varchar NOT NULL,
  inviter varchar NOT NULL,
  expire_time timestamptz NOT NULL,
  PRIMARY KEY (id)
);

CREATE TABLE receipts (
  id uuid NOT NULL,
  request_hash varchar NOT NULL,
  reply bytea NULL,
  character_id uuid NULL,
  create_time timestamptz NOT NULL,
  PRIMARY KEY (id)
);
CREATE INDEX receipt_create_time ON receipts (create_time);
CREATE INDEX receipt_character_id ON receipts (character_id) WHERE character_id IS NOT NULL;

CREATE TABLE packs (
  id varchar NOT NULL,
  imported bytea NOT NULL,
  PRIMARY KEY (id)
);

CREATE TABLE releases (
  id uuid NOT NULL,
  number integer NOT NULL,
  hash varchar NOT NULL,
  contents bytea NOT NULL,
  note varchar NOT NULL,
  publisher varchar NOT NULL,
  balance bytea NULL,
  create_time timestamptz NOT NULL,
  pack_id varchar NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT releases_packs_pack FOREIGN KEY (pack_id) REFERENCES packs (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX release_pack_id_number ON releases (pack_id, number);
CREATE INDEX release_pack_id_hash ON releases (pack_id, hash);

CREATE TABLE worlds (
  id uuid NOT NULL,
  epoch bigint NOT NULL,
  herald_length bigint NOT NULL DEFAULT 0,
  controls bytea NULL,
  controls_stamp bigint NOT NULL DEFAULT 0,
  pack_id varchar NULL,
  release_id uuid NULL,
  PRIMARY KEY (id),
  CONSTRAINT worlds_packs_pack FOREIGN KEY (pack_id) REFERENCES packs (id) ON DELETE CASCADE,
  CONSTRAINT worlds_releases_release FOREIGN KEY (release_id) REFERENCES releases (id) ON DELETE NO ACTION
);
CREATE UNIQUE INDEX world_pack_id ON worlds (pack_id);

CREATE TABLE moves (
  id uuid NOT NULL,
  epoch bigint NOT NULL,
  time timestamptz NOT NULL,
  renames bytea NULL,
  world_id uuid NOT NULL,
  release_id uuid NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT moves_worlds_world FOREIGN KEY (world_id) REFERENCES worlds (id) ON DELETE CASCADE,
  CONSTRAINT moves_releases_release FOREIGN KEY (release_id) REFERENCES releases (id) ON DELETE NO ACTION
);
CREATE UNIQUE INDEX move_world_id_epoch ON moves (world_id, epoch);

-- Free space lets an action update a row within its page. A row of up to half a page stays there
-- whole, so that a long-played character is not compressed anew with every action.
CREATE TABLE characters (
  id uuid NOT NULL,
  name varchar NOT NULL,
  name_key varchar NOT NULL,
  search_key varchar COLLATE "C" NOT NULL DEFAULT '',
  create_time timestamptz NOT NULL,
  state bytea NOT NULL,
  version bigint NOT NULL,
  stamp bigint NOT NULL,
  epoch bigint NOT NULL,
  mods varchar NOT NULL DEFAULT '',
  level integer NOT NULL,
  xp integer NOT NULL,
  renown integer NOT NULL,
  herald_read bigint NOT NULL DEFAULT 0,
  account_id uuid NOT NULL,
  world_id uuid NOT NULL,
  release_id uuid NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT characters_accounts_account FOREIGN KEY (account_id) REFERENCES accounts (id) ON DELETE CASCADE,
  CONSTRAINT characters_worlds_world FOREIGN KEY (world_id) REFERENCES worlds (id) ON DELETE CASCADE
) WITH (fillfactor = 70, toast_tuple_target = 4080);
CREATE UNIQUE INDEX character_world_id_name_key ON characters (world_id, name_key);
CREATE INDEX character_account_id ON characters (account_id);
CREATE INDEX character_search_key_id ON characters (search_key, id);
CREATE INDEX character_world_id_level_xp ON characters (world_id, level, xp) WHERE level > 0;
CREATE INDEX character_world_id_renown_id ON characters (world_id, renown DESC, id) WHERE renown > 0;

CREATE TABLE drafts (
  id uuid NOT NULL,
  name varchar NOT NULL,
  stamp bigint NOT NULL,
  arrangement bytea NOT NULL,
  pushed bytea NOT NULL,
  editor varchar NOT NULL,
  update_time timestamptz NOT NULL,
  publish_time timestamptz NULL,
  note varchar NOT NULL DEFAULT '',
  failure varchar NOT NULL DEFAULT '',
  pack_id varchar NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT drafts_packs_pack FOREIGN KEY (pack_id) REFERENCES packs (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX draft_pack_id_name ON drafts (pack_id, name);
CREATE INDEX draft_publish_time ON drafts (publish_time);

CREATE TABLE edits (
  id bigint NOT NULL GENERATED BY DEFAULT AS IDENTITY,
  collection varchar NOT NULL,
  key varchar NOT NULL,
  base varchar NOT NULL,
  json bytea NOT NULL,
  draft_id uuid NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT edits_drafts_draft FOREIGN KEY (draft_id) REFERENCES drafts (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX edit_draft_id_collection_key ON edits (draft_id, collection, key);

CREATE TABLE revisions (
  id bigint NOT NULL GENERATED BY DEFAULT AS IDENTITY,
  draft varchar NOT NULL,
  collection varchar NOT NULL,
  key varchar NOT NULL,
  change uuid NOT NULL,
  action varchar NOT NULL,
  editor varchar NOT NULL,
  time timestamptz NOT NULL,
  before bytea NOT NULL,
  after bytea NOT NULL,
  base bytea NOT NULL,
  pack_id varchar NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT revisions_packs_pack FOREIGN KEY (pack_id) REFERENCES packs (id) ON DELETE CASCADE
);
CREATE INDEX revision_pack_id_collection_key_id ON revisions (pack_id, collection, key, id);
CREATE INDEX revision_change ON revisions (change);
CREATE INDEX revision_time ON revisions (time);

CREATE TABLE previews (
  id uuid NOT NULL,
  owner_id uuid NOT NULL,
  report bytea NOT NULL,
  update_time timestamptz NOT NULL,
  expire_time timestamptz NOT NULL,
  PRIMARY KEY (id)
);
CREATE INDEX preview_owner_id ON previews (owner_id);

CREATE TABLE snapshots (
  id uuid NOT NULL,
  pack_id varchar NOT NULL,
  hash varchar NOT NULL,
  content bytea NOT NULL,
  subject integer NOT NULL,
  assets bytea NOT NULL,
  preview_id uuid NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT snapshots_previews_preview FOREIGN KEY (preview_id) REFERENCES previews (id) ON DELETE CASCADE
);
CREATE INDEX snapshot_preview_id ON snapshots (preview_id);

CREATE TABLE identities (
  id uuid NOT NULL,
  kind integer NOT NULL,
  provider varchar NOT NULL,
  subject varchar NOT NULL,
  password_hash varchar NOT NULL DEFAULT '',
  create_time timestamptz NOT NULL,
  account_id uuid NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT identities_accounts_account FOREIGN KEY (account_id) REFERENCES accounts (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX identity_subject_kind_provider ON identities (subject, kind, provider);
CREATE INDEX identity_account_id ON identities (account_id);

CREATE TABLE password_resets (
  id varchar NOT NULL,
  expire_time timestamptz NOT NULL,
  identity_id uuid NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT password_resets_identities_identity FOREIGN KEY (identity_id) REFERENCES identities (id) ON DELETE CASCADE
);
CREATE INDEX passwordreset_identity_id ON password_resets (identity_id);

CREATE TABLE remarks (
  id uuid NOT NULL,
  version bigint NOT NULL DEFAULT 0,
  kind integer NOT NULL,
  time timestamptz NOT NULL,
  author varchar NOT NULL,
  summary varchar NOT NULL,
  text varchar NOT NULL,
  former_name varchar NOT NULL DEFAULT '',
  account_id uuid NOT NULL,
  character_id uuid NULL,
  PRIMARY KEY (id),
  CONSTRAINT remarks_accounts_account FOREIGN KEY (account_id) REFERENCES accounts (id) ON DELETE CASCADE,
  CONSTRAINT remarks_characters_character FOREIGN KEY (character_id) REFERENCES characters (id) ON DELETE CASCADE
);
CREATE INDEX remark_account_id_id ON remarks (account_id, id);
CREATE INDEX remark_character_id_version ON remarks (character_id, version);

CREATE TABLE allowances (
  id varchar NOT NULL,
  whole_time timestamptz NOT NULL,
  PRIMARY KEY (id)
);

CREATE TABLE storage (
  id uuid NOT NULL,
  writer integer NOT NULL,
  key varchar NOT NULL,
  value bytea NOT NULL,
  version bigint NOT NULL,
  update_time timestamptz NOT NULL,
  account_id uuid NOT NULL,
  character_id uuid NULL,
  PRIMARY KEY (id),
  CONSTRAINT storage_accounts_account FOREIGN KEY (account_id) REFERENCES accounts (id) ON DELETE CASCADE,
  CONSTRAINT storage_characters_character FOREIGN KEY (character_id) REFERENCES characters (id) ON DELETE CASCADE
);
CREATE INDEX storageentry_account_id_character_id_writer ON storage (account_id, character_id, writer);
CREATE INDEX storageentry_character_id ON storage (character_id);

CREATE TABLE journal (
  id uuid NOT NULL,
  version bigint NOT NULL,
  request_id varchar NOT NULL,
  action varchar NOT NULL,
  request bytea NULL,
  reply bytea NULL,
  counterpart bytea NULL,
  counterpart_id uuid NULL,
  events bytea NULL,
  time timestamptz NOT NULL,
  release_id uuid NOT NULL,
  epoch bigint NOT NULL,
  mods varchar NOT NULL DEFAULT '',
  rules_version integer NOT NULL,
  seed bigint NOT NULL,
  languages varchar NOT NULL DEFAULT '',
  switches varchar NOT NULL DEFAULT '',
  checkpoint bytea NULL,
  character_id uuid NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT journal_characters_character FOREIGN KEY (character_id) REFERENCES characters (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX journalentry_character_id_version ON journal (character_id, version);
CREATE INDEX journalentry_counterpart_id ON journal (counterpart_id) WHERE counterpart_id IS NOT NULL;

CREATE TABLE staff (
  id uuid NOT NULL,
  email varchar NOT NULL,
  password_hash varchar NOT NULL,
  role integer NOT NULL,
  create_time timestamptz NOT NULL,
  PRIMARY KEY (id)
);
CREATE UNIQUE INDEX staff_email_key ON staff (email);

CREATE TABLE sessions (
  id varchar NOT NULL,
  expire_time timestamptz NOT NULL,
  user_agent varchar NOT NULL DEFAULT '',
  create_time timestamptz NOT NULL,
  account_id uuid NULL,
  identity_id uuid NULL,
  staff_id uuid NULL,
  PRIMARY KEY (id),
  CONSTRAINT sessions_accounts_account FOREIGN KEY (account_id) REFERENCES accounts (id) ON DELETE CASCADE,
  CONSTRAINT sessions_identities_identity FOREIGN KEY (identity_id) REFERENCES identities (id) ON DELETE SET NULL,
  CONSTRAINT sessions_staff_staff FOREIGN KEY (staff_id) REFERENCES staff (id) ON DELETE CASCADE,
  CONSTRAINT one_holder CHECK ((account_id IS NULL) <> (staff_id IS NULL))
);
CREATE INDEX session_account_id ON sessions (account_id);
CREATE INDEX session_identity_id ON sessions (identity_id);
CREATE INDEX session_expire_time ON sessions (expire_time);

CREATE TABLE arrivals (
  id bigint NOT NULL GENERATED BY DEFAULT AS IDENTITY,
  world_id uuid NOT NULL,
  time timestamptz NOT NULL,
  entries bytea NOT NULL,
  PRIMARY KEY (id)
);

CREATE TABLE webhooks (
  id uuid NOT NULL,
  url varchar NOT NULL,
  types jsonb NOT NULL,
  pack_id varchar NOT NULL,
  paused boolean NOT NULL,
  secret varchar NOT NULL,
  former_secret varchar NOT NULL DEFAULT '',
  secret_time timestamptz NOT NULL,
  create_time timestamptz NOT NULL,
  PRIMARY KEY (id)
);

CREATE TABLE deliveries (
  id uuid NOT NULL,
  character_id uuid NULL,
  message_id varchar NOT NULL,
  type varchar NOT NULL,
  body bytea NOT NULL,
  state integer NOT NULL,
  create_time timestamptz NOT NULL,
  next_time timestamptz NULL,
  failures integer NOT NULL DEFAULT 0,
  log bytea NULL,
  webhook_id uuid NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT deliveries_webhooks_webhook FOREIGN KEY (webhook_id) REFERENCES webhooks (id) ON DELETE CASCADE
);
CREATE INDEX delivery_webhook_id_id ON deliveries (webhook_id, id);
CREATE INDEX delivery_webhook_id_state_id ON deliveries (webhook_id, state, id);
CREATE INDEX delivery_webhook_id_next_time ON deliveries (webhook_id, next_time) WHERE next_time IS NOT NULL;
CREATE INDEX delivery_character_id ON deliveries (character_id);
CREATE INDEX delivery_create_time ON deliveries (create_time);

CREATE TABLE feed_pages (
  id bigint NOT NULL GENERATED BY DEFAULT AS IDENTITY,
  last bigint NOT NULL,
  time timestamptz NOT NULL,
  entries bytea NOT NULL,
  world_id uuid NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT feed_pages_worlds_world FOREIGN KEY (world_id) REFERENCES worlds (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX feedpage_world_id_last ON feed_pages (world_id, last);
CREATE INDEX feedpage_time ON feed_pages (time);

CREATE TABLE play_totals (
  id uuid NOT NULL,
  pack_id varchar NOT NULL,
  hour timestamptz NOT NULL,
  release_number integer NOT NULL,
  mods varchar NOT NULL,
  system varchar NOT NULL,
  kind integer NOT NULL,
  topic varchar NOT NULL,
  subject varchar NOT NULL,
  cause integer NOT NULL,
  cause_name varchar NOT NULL,
  count bigint NOT NULL,
  amount bigint NOT NULL,
  PRIMARY KEY (id)
);
CREATE INDEX playtotal_pack_id_hour ON play_totals (pack_id, hour);

CREATE TABLE pulses (
  id uuid NOT NULL,
  minute timestamptz NOT NULL,
  actions bigint NOT NULL,
  refusals bigint NOT NULL,
  faults bigint NOT NULL,
  players bytea NOT NULL,
  PRIMARY KEY (id)
);
CREATE INDEX pulse_minute ON pulses (minute);

CREATE TABLE grants (
  id uuid NOT NULL,
  order_id varchar NOT NULL,
  request_hash varchar NOT NULL,
  pack_id varchar NOT NULL,
  epoch bigint NOT NULL,
  bundle bytea NOT NULL,
  granter varchar NOT NULL,
  create_time timestamptz NOT NULL,
  reverse_time timestamptz NULL,
  shortfall bytea NULL,
  character_id uuid NULL,
  PRIMARY KEY (id),
  CONSTRAINT grants_characters_character FOREIGN KEY (character_id) REFERENCES characters (id) ON DELETE SET NULL
);
CREATE UNIQUE INDEX grants_order_id_key ON grants (order_id);
CREATE INDEX grant_character_id_id ON grants (character_id, id);

CREATE TABLE sends (
  id uuid NOT NULL,
  epoch bigint NOT NULL,
  report bytea NOT NULL,
  running boolean NOT NULL,
  world_id uuid NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT sends_worlds_world FOREIGN KEY (world_id) REFERENCES worlds (id) ON DELETE CASCADE
);
CREATE INDEX send_world_id_id ON sends (world_id, id);
CREATE INDEX sends_running ON sends (id) WHERE running;

CREATE TABLE recipients (
  id bigint NOT NULL GENERATED BY DEFAULT AS IDENTITY,
  character_id uuid NOT NULL,
  coin integer NOT NULL,
  problem varchar NULL,
  send_id uuid NOT NULL,
  PRIMARY KEY (id),
  CONSTRAINT recipients_sends_send FOREIGN KEY (send_id) REFERENCES sends (id) ON DELETE CASCADE
);
CREATE INDEX recipients_waiting ON recipients (send_id, id) WHERE problem IS NULL;
CREATE INDEX recipients_failed ON recipients (send_id, id) WHERE problem IS NOT NULL;
CREATE INDEX recipients_failed_characters ON recipients (character_id) WHERE problem IS NOT NULL;

CREATE TABLE api_keys (
  id uuid NOT NULL,
  hash varchar NOT NULL,
  name varchar NOT NULL,
  role integer NOT NULL,
  scopes jsonb NOT NULL,
  creator varchar NOT NULL,
  create_time timestamptz NOT NULL,
  PRIMARY KEY (id)
);
CREATE UNIQUE INDEX api_keys_hash_key ON api_keys (hash);

CREATE TABLE herald (
  id uuid NOT NULL,
  number bigint NOT NULL,
  time timestamptz NOT NULL,
  kind integer NOT NULL,
  private boolean NOT NULL,
  amount integer NOT NULL,
  detail varchar NOT NULL,
  days integer NULL,
  world_id uuid NOT NULL,
  actor_id uuid NULL,
  other_id uuid NULL,
  PRIMARY KEY (id),
  CONSTRAINT herald_characters_actor FOREIGN KEY (actor_id) REFERENCES characters (id) ON DELETE SET NULL,
  CONSTRAINT herald_characters_other FOREIGN KEY (other_id) REFERENCES characters (id) ON DELETE SET NULL,
  CONSTRAINT herald_worlds_world FOREIGN KEY (world_id) REFERENCES worlds (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX heraldentry_world_id_private_number ON herald (world_id, private, number);
CREATE INDEX herald_legends ON herald (world_id, number) WHERE days IS NOT NULL;
CREATE INDEX heraldentry_actor_id ON herald (actor_id);
CREATE INDEX heraldentry_other_id_number ON herald (other_id, number);
