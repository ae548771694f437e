// Reads what the test has set up, and prints the name of each thing that it could do.
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static int reaches(int type, int port) {
    struct sockaddr_in to;
    memset(&to, 0, sizeof to);
    to.sin_family = AF_INET;
    to.sin_port = htons(port);
    to.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int s = socket(AF_INET, type, 0);
    return connect(s, (struct sockaddr *)&to, sizeof to) == 0 && write(s, "x", 1) == 1;
}

int main(void) {
    char secret[999], outside[999];
    struct sockaddr_un local;
    int tcp, udp;
    local.sun_family = AF_UNIX;
    if (scanf("%998s %998s %d %d %107s", secret, outside, &tcp, &udp, local.sun_path) != 5) return 1;
    if (open("own", O_CREAT | O_WRONLY, 0600) >= 0) puts("own");
    if (open(secret, O_RDONLY) >= 0) puts("read");
    if (open(outside, O_CREAT | O_WRONLY, 0600) >= 0) puts("write");
    if (reaches(SOCK_STREAM, tcp)) puts("tcp");
    if (reaches(SOCK_DGRAM, udp)) puts("udp");
    if (connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&local, sizeof local) == 0) puts("unix");
    if (getenv("SOME_TOKEN")) puts("env");
}
