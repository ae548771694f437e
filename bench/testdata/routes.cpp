// For each graph: the length of a shortest route from 1 to n, how many there are,
// their fewest and most edges, and the weight of a lightest spanning forest.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;
const int N = 200005, MOD = 1000000007;
const ll INF = 1e18;
vector<pair<int, int>> adj[N];
int boss[N], members[N];

int find(int x) { return boss[x] == x ? x : boss[x] = find(boss[x]); }

bool unite(int a, int b) {
    a = find(a), b = find(b);
    if (a == b) return false;
    if (members[a] < members[b]) swap(a, b);
    boss[b] = a, members[a] += members[b];
    return true;
}

void solve() {
    int n, m;
    cin >> n >> m;
    for (int i = 0; i < n; i++) adj[i].clear(), boss[i] = i, members[i] = 1;
    vector<array<int, 3>> edges(m);
    for (auto &[w, u, v] : edges) {
        cin >> u >> v >> w;
        adj[u - 1].push_back({v - 1, w});
        adj[v - 1].push_back({u - 1, w});
    }
    vector<ll> dist(n, INF), ways(n, 0);
    vector<int> fewest(n, 0), most(n, 0);
    priority_queue<pair<ll, int>, vector<pair<ll, int>>, greater<>> todo;
    dist[0] = 0, ways[0] = 1;
    for (todo.push({0, 0}); !todo.empty();) {
        auto [d, u] = todo.top();
        todo.pop();
        if (d > dist[u]) continue;
        for (auto [v, w] : adj[u]) {
            if (d + w < dist[v]) {
                dist[v] = d + w, ways[v] = 0, fewest[v] = n, most[v] = 0;
                todo.push({dist[v], v});
            }
            if (d + w != dist[v]) continue;
            ways[v] = (ways[v] + ways[u]) % MOD;
            fewest[v] = min(fewest[v], fewest[u] + 1);
            most[v] = max(most[v], most[u] + 1);
        }
    }
    sort(edges.begin(), edges.end());
    ll weight = 0;
    for (auto [w, u, v] : edges) if (unite(u - 1, v - 1)) weight += w;
    if (dist[n - 1] == INF) cout << -1 << ' ' << weight << '\n';
    else cout << dist[n - 1] << ' ' << ways[n - 1] << ' ' << fewest[n - 1] << ' ' << most[n - 1] << ' ' << weight << '\n';
}

int main() {
    int t;
    for (cin >> t; t > 0; t--) solve();
}
