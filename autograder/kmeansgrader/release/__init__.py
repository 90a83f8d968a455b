"""The release stage: from the masters in source/ to release/ and handout.zip."""
