#include "base/encoding.hpp"
#include "support/checking.hpp"

#include <random>

namespace texelscope::test {

TEST(Encodings, AreToldFromASentence) {
    const std::vector<std::pair<Encoding, std::string>> comments{
        {Encoding::Cp936, "每个线程把自己的编号写入数组，然后打印结果。"},
        {Encoding::Cp950, "每個執行緒把自己的編號寫入陣列，然後顯示成功"},
        {Encoding::Cp932, "各スレッドが自分の番号を配列に書き込む機能①"},
        {Encoding::Cp949, "각 스레드가 자신의 번호를 배열에 기록합니다"},
        {Encoding::Cp1250, "każdy wątek zapisuje swój numer do tablicy, żółć"},
        {Encoding::Cp1251, "каждый поток записывает свой номер в массив"},
        {Encoding::Cp1252, "Größe des Feldes für die Ausgabe"},
        {Encoding::Cp1253, "κάθε νήμα γράφει τον αριθμό του στον πίνακα"},
        {Encoding::Utf8, "线程"},
        {Encoding::Utf8Marked, "线程"},
        {Encoding::Utf16Little, "线程 𠮷"},
        {Encoding::Utf16Big, "线程 𠮷"}};
    for (const auto& [encoding, comment] : comments) {
        const std::string text = fmt::format("int i; // {}\r\nputs(\"~\\n\");\r\n", comment);
        const DecodedText read = decodeText(encodeText(text, encoding));
        EXPECT_EQ(read.encoding, encoding) << comment;
        EXPECT_EQ(read.text, text);
    }
}

TEST(Encodings, HaveTheBytesThatWindowsWrites) {
    EXPECT_EQ(encodeText("完成", encodingCalled("gbk")), "\xCD\xEA\xB3\xC9");
    EXPECT_EQ(encodeText("能\\", encodingCalled("Shift_JIS")), "\x94\\\\");
    EXPECT_EQ(encodeText("功", encodingCalled("BIG5")), "\xA5\\");
    EXPECT_EQ(encodeText("a", Encoding::Utf16Big), std::string("\xFE\xFF\0a", 4));
    EXPECT_THAT(errorOf([] { encodingCalled("klingon"); }), HasSubstr("CP932"));
    EXPECT_THAT(errorOf([] { decodeText("\xFF\xFE\x01\xD8"); }), HasSubstr("damaged"));
}

TEST(Encodings, UnicodeIsReadAsItselfWhateverIsChosen) {
    EXPECT_EQ(decodeText("// λ", Encoding::Cp936).text, "// λ");
    EXPECT_EQ(decodeText("\xEF\xBB\xBF// λ", Encoding::Cp936).encoding, Encoding::Utf8Marked);
}

TEST(Encodings, AnyBytesSurviveAnEditInAnyReading) {
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same cases in every run
    const auto noise = [&] {
        std::string bytes = "\xFF ";
        for (int i = 0; i < 40; ++i) bytes += static_cast<char>(0x40 + random() % 0xC0);
        return bytes;
    };
    for (const EncodingInfo& encoding : allEncodings()) {
        for (int round = 0; round < 50 && encoding.kind != EncodingInfo::Kind::Utf16; ++round) {
            const std::string bytes =
                fmt::format("{}// {}\r\nint i = 1; // {}\n// {}", encoding.mark, noise(), noise(), noise());
            const DecodedText read = decodeText(bytes, encoding.id);
            ASSERT_TRUE(isUnicode(read.text));
            ASSERT_EQ(encodeText(withReplaced(read.text, "i = 1;", "j;\nj = 2;"), encoding.id, read),
                      withReplaced(bytes, "i = 1;", "j;\nj = 2;"))
                << encoding.key;
        }
    }
}

TEST(Encodings, ACharacterWithTwoCodesKeepsTheOneThatItHad) {
    const std::string bytes = "a // \x81\xE6\x87\x9A\nb // \xFA\x5B\x87\x9A\x81\xE6\nc // \x87\x9A\n";
    const DecodedText read = decodeText(bytes, Encoding::Cp932);
    EXPECT_EQ(read.text, "a // ∵∵\nb // ∵∵∵\nc // ∵\n");
    EXPECT_EQ(encodeText(withReplaced(read.text, "b", "bb"), read.encoding, read), withReplaced(bytes, "b", "bb"));
}

TEST(Encodings, ACharacterWithNoCodeIsNeverReplaced) {
    EXPECT_THAT(errorOf([] { encodeText("\n// 한", Encoding::Cp936); }),
                HasSubstr("line 2 has the character 한 (U+D55C)"));
    EXPECT_THROW(encodeText("¥", Encoding::EucJp), UnheldCharacter);
}

} // namespace texelscope::test
