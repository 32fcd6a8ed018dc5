#include "show.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <poll.h>
#include <sys/un.h>

static char buffer[300000];

static int bound(int type, struct sockaddr_in *address)
{
	int fd = socket(AF_INET, type, 0);

	*address = (struct sockaddr_in){ AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	SHOW(bind(fd, address, sizeof(*address)) +
	     getsockname(fd, address, &(socklen_t){ sizeof(*address) }));
	return fd;
}

static void streams(void)
{
	struct sockaddr_in address, peer;
	int listener = bound(SOCK_STREAM, &address),
	    client = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), error;
	socklen_t size = sizeof(peer);

	SHOW(connect(client, &address, sizeof(address)));
	SHOW(poll(&(struct pollfd){ client, POLLOUT }, 1, -1));
	SHOW(getsockopt(client, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){ sizeof(error) }) +
	     error);
	SHOW(listen(listener, 1));
	SHOW(bind(socket(AF_INET, SOCK_STREAM, 0), &address, sizeof(address)));
	if (!fork()) {
		client = socket(AF_INET, SOCK_STREAM, 0);
		memset(buffer, 'x', sizeof(buffer));
		_exit(connect(client, &address, sizeof(address)) ||
		      write(client, buffer, sizeof(buffer)) != sizeof(buffer) ||
		      shutdown(client, SHUT_WR) || read(client, buffer, 9) != 2);
	}
	int server = accept(listener, &peer, &size);

	SHOW(size + (peer.sin_addr.s_addr == address.sin_addr.s_addr));
	SHOW(recv(server, buffer, 3, MSG_PEEK));
	SHOW(recv(server, buffer, sizeof(buffer), MSG_WAITALL) + buffer[sizeof(buffer) - 1]);
	SHOW(read(server, buffer, 1));
	SHOW(send(server, "ok", 2, 0));
	SHOW(wait(&error) > 0 ? error : 0);
	SHOW(shutdown(server, SHUT_WR) + send(server, "x", 1, MSG_NOSIGNAL));
}

static void datagrams(void)
{
	struct sockaddr_in one, other, from;
	int sender = bound(SOCK_DGRAM, &one), receiver = bound(SOCK_DGRAM, &other);
	struct iovec parts[] = { { buffer, 2 }, { buffer + 10, 2 } };
	struct msghdr message = { &from, sizeof(from), parts, 2 };

	SHOW(send(sender, "x", 1, 0));
	SHOW(sendto(sender, "abcdef", 6, 0, &other, sizeof(other)));
	SHOW(recv(receiver, buffer, 1, MSG_PEEK | MSG_TRUNC));
	SHOW(recvmsg(receiver, &message, 0));
	SHOW(buffer[11] * 1000 + message.msg_flags + (from.sin_port == one.sin_port));
	SHOW(recv(receiver, buffer, 1, MSG_DONTWAIT));
	SHOW(setsockopt(receiver, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){ 0, 10000 },
			sizeof(struct timeval)));
	SHOW(read(receiver, buffer, 1));
	close(receiver);
	SHOW(connect(sender, &other, sizeof(other)) + write(sender, "x", 1));
	SHOW(read(sender, buffer, 1));
}

static void local(void)
{
	struct sockaddr_un address = { AF_UNIX, "socket" };
	int pair[2], listener = socket(AF_UNIX, SOCK_STREAM, 0),
		     client = socket(AF_UNIX, SOCK_STREAM, 0);

	SHOW(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) + write(pair[0], "ab", 2) +
	     write(pair[0], "c", 1));
	SHOW(read(pair[1], buffer, 9));
	SHOW(connect(client, &address, sizeof(address)));
	SHOW(bind(listener, &address, sizeof(address)));
	SHOW(connect(client, &address, sizeof(address)));
	SHOW(listen(listener, 1) + connect(client, &address, sizeof(address)) +
	     write(client, "ab", 2) + write(client, "c", 1));
	int server = accept(listener, NULL, NULL);

	close(client);
	SHOW(read(server, buffer, 9));
	SHOW(read(server, buffer, 9));
	SHOW(send(server, "x", 1, MSG_NOSIGNAL));
	SHOW(listen(1, 1));
}

static void looking_ahead(void)
{
	int pair[2], size;

	SHOW(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) + write(pair[0], "abcde", 5));
	SHOW(recv(pair[1], buffer, 2, MSG_PEEK));
	SHOW(recv(pair[1], buffer, 9, MSG_PEEK));
	SHOW(write(pair[0], "fg", 2) + close(pair[0]));
	SHOW(ioctl(pair[1], FIONREAD, &size) + size);
	SHOW(read(pair[1], buffer, 9) * 1000 + buffer[6]);
}

static void interfaces(void)
{
	struct ifreq request = { .ifr_name = "eth0" };
	int fd = socket(AF_INET, SOCK_DGRAM, 0);
	struct ifaddrs *list;

	SHOW(ioctl(fd, SIOCGIFMTU, &request) + request.ifr_mtu);
	SHOW(ioctl(fd, SIOCGIFNETMASK, &request) +
	     ((struct sockaddr_in *)&request.ifr_addr)->sin_addr.s_addr);
	SHOW(ioctl(fd, SIOCGIFFLAGS, &request) + request.ifr_flags);
	SHOW(if_nametoindex("lo") * 10 + if_nametoindex("absent"));
	SHOW(getifaddrs(&list));
	for (; list; list = list->ifa_next) {
		if (list->ifa_addr && list->ifa_addr->sa_family == AF_INET &&
		    !strcmp(list->ifa_name, "eth0"))
			dprintf(1, "eth0 is %s\n",
				inet_ntoa(((struct sockaddr_in *)list->ifa_addr)->sin_addr));
	}
}

/* The cooked one is told its protocol only when it is bound. */
static void packets(void)
{
	int raw = socket(AF_PACKET, SOCK_RAW, htons(0x88b5)),
	    cooked = socket(AF_PACKET, SOCK_DGRAM, 0);
	struct sockaddr_ll lo = { AF_PACKET, htons(0x88b5), if_nametoindex("lo"), .sll_halen = 6 },
			   from;
	socklen_t size = sizeof(from);

	memset(lo.sll_addr, 0xff, 6);
	SHOW(send(raw, buffer, 20, 0));
	SHOW(bind(raw, (void *)&lo, size) + bind(cooked, (void *)&lo, size));
	SHOW(sendto(cooked, "hello", 5, 0, (void *)&lo, size));
	SHOW(recv(raw, buffer, 99, 0));
	SHOW(recvfrom(cooked, buffer + 99, 99, 0, (void *)&from, &size));
	SHOW(ntohs(from.sll_protocol) + from.sll_pkttype + from.sll_halen);
	SHOW(send(raw, buffer, 18, 0) + recv(cooked, buffer, 99, 0) + memcmp(buffer, "hell", 4));
	SHOW(getsockname(raw, (void *)&from, &size) + size + from.sll_hatype);
}

int main(void)
{
	packets();
	streams();
	datagrams();
	local();
	looking_ahead();
	interfaces();
	return 0;
}
