-- Set while a conversation stands as an earlier release read it. What its log shows when it is read again then replaces that.
ALTER TABLE conversations ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0;
UPDATE conversations SET outdated = 1;
UPDATE events SET data = json_remove(data, '$.chatter', '$.searches') WHERE instr(data, '"chatter"') OR instr(data, '"searches"');
