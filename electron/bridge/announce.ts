export function announceConnection(home: string): void {
  void home;
}
