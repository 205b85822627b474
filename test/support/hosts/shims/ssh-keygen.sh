#!/bin/sh
# ssh-keygen ... -f FILE, which hands out the pair that the host was given for this.
for file; do :; done
cp "$HOST_ROOT/run/spare-key" "$file" && cp "$HOST_ROOT/run/spare-key.pub" "$file.pub"
