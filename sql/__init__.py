"""The numbered migrations, installed as `topicsig.sql`."""
