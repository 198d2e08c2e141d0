# With no #! line, a .t file is Perl.
use strict;
use warnings;
use File::Spec::Unix;
use Test::More;

subtest 'canonpath tidies a path' => sub {
    is(File::Spec::Unix->canonpath('a//b/./c/'), 'a/b/c',  'extra slashes and dots go');
    is(File::Spec::Unix->canonpath('a/../b'),    'a/../b', '.. stays, since a may be a link');
};

is(File::Spec::Unix->abs2rel('/usr/lib', '/usr/bin'), '../lib', 'abs2rel climbs');

SKIP: {
    skip 'there is no /proc here', 1 unless -d '/proc/self';
    ok(File::Spec::Unix->file_name_is_absolute(readlink '/proc/self/cwd'), 'the kernel gives whole paths');
}

done_testing;
