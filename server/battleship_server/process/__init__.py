"""Starting and stopping: the command, its flags and its workers."""
