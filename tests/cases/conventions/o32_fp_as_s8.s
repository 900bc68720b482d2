# $fp is just one more saved register, and points at data.
        .data
cell:   .word 4
        .text
main:   jal   f
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        sw    $fp, 0($sp)
        la    $fp, cell
        lw    $v0, 0($fp)
        lw    $fp, 0($sp)
        addiu $sp, $sp, 8
        jr    $ra
