#!/usr/bin/env perl
use POSIX "setsid";
setsid();
exec { $ARGV[0] } @ARGV or exit 127;
