// A private network of its own: each machine is a network namespace, and a bridge in one more is their switch.
// No namespace has a name, so each lasts only as long as its processes, and none touches this machine's network.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';

export async function newLan() {
  const holders = [];
  const machines = [];
  async function namespace() {
    const holder = spawn('unshare', ['--net', 'sh', '-c', 'ip link set lo up && echo && exec cat']);
    holders.push(holder);
    await once(holder.stdout, 'data');
    const enter = ['nsenter', `--net=/proc/${holder.pid}/ns/net`];
    const ip = (...lines) => execFileSync(enter[0], [enter[1], 'ip', '-batch', '-'], { input: lines.join('\n') });
    return { pid: holder.pid, enter, ip };
  }

  const hub = await namespace();
  hub.ip('link add switch type bridge mcast_snooping 0', 'link set switch up');
  return {
    /** `enter` is the start of a command line that runs a program on that machine. */
    async machine(address) {
      const { pid, enter, ip } = await namespace();
      hub.ip(`link add port${pid} type veth peer name eth0 netns ${pid}`, `link set port${pid} master switch up`);
      ip(`address add ${address}/24 dev eth0`, 'link set eth0 up');
      machines.push(ip);
      function moveTo(next) {
        ip('address flush dev eth0', `address add ${next}/24 dev eth0`);
        // A DHCP client announces its new address, with the same effect.
        for (const other of machines) other('neighbour flush dev eth0');
      }
      return { enter, moveTo };
    },
    close: () => holders.forEach((holder) => holder.stdin.end()),
  };
}
