void reportOwnCallSite(); // in call_site_subject.cpp, which may be built as a library

int main() { reportOwnCallSite(); }
