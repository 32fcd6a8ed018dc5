/* Sockets for modules. All of these need a task, and give a negative errno on failure. */
#pragma once

#include "linux/netdevice.h"
#include "linux/socket.h"

API_BEGIN
struct sock;
struct socket;

enum sock_type { SOCK_STREAM = 1, SOCK_DGRAM = 2, SOCK_RAW = 3 };
enum sock_shutdown_cmd { SHUT_RD, SHUT_WR, SHUT_RDWR };

struct proto_ops {
	int (*bind)(struct socket *sock, struct sockaddr *address, int length);
	int (*connect)(struct socket *sock, struct sockaddr *address, int length, int flags);
	int (*listen)(struct socket *sock, int backlog);
	/* Gives the length of the address. */
	int (*getname)(struct socket *sock, struct sockaddr *address, int peer);
	int (*shutdown)(struct socket *sock, int how);
};

struct socket {
	short type;
	struct sock *sk;
	const struct proto_ops *ops;
};

/* TCP, UDP or raw IP for AF_INET and AF_INET6, and SOCK_RAW for AF_PACKET. */
int sock_create_kern(struct net *net, int family, int type, int protocol, struct socket **made);
void sock_release(struct socket *sock);

#define kernel_bind(sock, address, length) (sock)->ops->bind(sock, address, length)
#define kernel_listen(sock, backlog)	   (sock)->ops->listen(sock, backlog)
#define kernel_getsockname(sock, address)  (sock)->ops->getname(sock, address, 0)
#define kernel_getpeername(sock, address)  (sock)->ops->getname(sock, address, 1)
#define kernel_sock_shutdown(sock, how)	   (sock)->ops->shutdown(sock, how)

/* These two sleep unless @flags has O_NONBLOCK. */
#define kernel_connect(sock, address, length, flags) \
	(sock)->ops->connect(sock, address, length, flags)
int kernel_accept(struct socket *sock, struct socket **accepted, int flags);

/* These give the number of bytes, of the first @size in @count pieces. */
int kernel_sendmsg(struct socket *sock, struct msghdr *message, struct kvec *pieces, size_t count,
		   size_t size);
int kernel_recvmsg(struct socket *sock, struct msghdr *message, struct kvec *pieces, size_t count,
		   size_t size, int flags);

void sock_set_keepalive(struct sock *sk);
void tcp_sock_set_nodelay(struct sock *sk);
API_END
