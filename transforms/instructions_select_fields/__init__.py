from refactorer.engine.rules import Rule

RULE = Rule("instructions-select-fields", lambda c: [])
