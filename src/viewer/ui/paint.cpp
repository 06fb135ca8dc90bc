#include "viewer/ui/paint.hpp"

#include <glm/packing.hpp>
#include <imgui.h>

namespace dewdrop::viewer {

Bitmap start_painting() {
    ImGuiIO& io = ImGui::GetIO();
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    unsigned char* texels = nullptr;
    int width = 0, height = 0;
    io.Fonts->GetTexDataAsRGBA32(&texels, &width, &height);
    return {uint32_t(width), uint32_t(height), {texels, texels + size_t{4} * width * height}};
}

void paint_panels(const Bitmap& font, Overlay& overlay) {
    const ImDrawData& all = *ImGui::GetDrawData();
    const glm::vec2 scale(all.FramebufferScale.x, all.FramebufferScale.y);
    std::vector<OverlayVertex> vertices;
    std::vector<uint32_t> indices;
    for (const ImDrawList* list : std::span(all.CmdLists, all.CmdListsCount)) {
        vertices.clear();
        for (const ImDrawVert& vertex : list->VtxBuffer)
            vertices.push_back({glm::vec2(vertex.pos.x, vertex.pos.y) * scale,
                                {vertex.uv.x, vertex.uv.y},
                                glm::unpackUnorm4x8(vertex.col)});
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const ImDrawIdx* first = list->IdxBuffer.Data + command.IdxOffset;
            indices.assign(first, first + command.ElemCount);
            const glm::vec2 corner(command.ClipRect.x, command.ClipRect.y), end(command.ClipRect.z, command.ClipRect.w);
            overlay.triangles(std::span(vertices).subspan(command.VtxOffset), indices, &font,
                              {corner * scale, (end - corner) * scale});
        }
    }
}

}  // namespace dewdrop::viewer
